#include "go_asm.h"
#include "textflag.h"

// func equalFast(bitmap *uint64, text string, c byte)
TEXT ·equalFast(SB), NOSPLIT, $0-25
	MOVQ         bitmap+0(FP), DI
	MOVQ         text_base+8(FP), SI
	MOVQ         text_len+16(FP), BX
	VPBROADCASTB c+24(FP), Y0

word:
	VPCMPEQB  (SI), Y0, Y1
	VPCMPEQB  32(SI), Y0, Y2
	VPMOVMSKB Y1, AX
	VPMOVMSKB Y2, DX
	SHLQ      $32, DX
	ORQ       DX, AX
	MOVQ      AX, (DI)
	ADDQ      $64, SI
	ADDQ      $8, DI
	SUBQ      $64, BX
	JNZ       word
	VZEROUPPER
	RET

// func equalWord(text *byte, c byte) uint64
TEXT ·equalWord(SB), NOSPLIT, $0-24
	MOVQ         text+0(FP), SI
	VPBROADCASTB c+8(FP), Y0
	VPCMPEQB     (SI), Y0, Y1
	VPCMPEQB     32(SI), Y0, Y2
	VPMOVMSKB    Y1, AX
	VPMOVMSKB    Y2, DX
	SHLQ         $32, DX
	ORQ          DX, AX
	MOVQ         AX, ret+16(FP)
	VZEROUPPER
	RET

// func highFast(bitmap *uint64, text string)
TEXT ·highFast(SB), NOSPLIT, $0-24
	MOVQ bitmap+0(FP), DI
	MOVQ text_base+8(FP), SI
	MOVQ text_len+16(FP), BX

word:
	VMOVDQU   (SI), Y1
	VMOVDQU   32(SI), Y2
	VPMOVMSKB Y1, AX
	VPMOVMSKB Y2, DX
	SHLQ      $32, DX
	ORQ       DX, AX
	MOVQ      AX, (DI)
	ADDQ      $64, SI
	ADDQ      $8, DI
	SUBQ      $64, BX
	JNZ       word
	VZEROUPPER
	RET

#define POSITION(offset) \
	TZCNTQ AX, DX;         \
	BLSRQ  AX, AX;         \
	ADDL   R8, DX;         \
	MOVL   DX, offset(R9)

// func positionsFast(dst *uint32, bitmap []uint64, base uint32) (n int)
TEXT ·positionsFast(SB), NOSPLIT, $0-48
	MOVQ dst+0(FP), DI
	MOVQ bitmap_base+8(FP), SI
	MOVQ bitmap_len+16(FP), BX
	MOVL base+32(FP), R8

word:
	MOVQ    (SI), AX
	MOVQ    DI, R9
	POPCNTQ AX, CX
	LEAQ    (DI)(CX*4), DI

	// Eight are written whether or not the word has so many, which spares a branch for each.
eight:
	POSITION(0)
	POSITION(4)
	POSITION(8)
	POSITION(12)
	POSITION(16)
	POSITION(20)
	POSITION(24)
	POSITION(28)
	ADDQ  $32, R9
	TESTQ AX, AX
	JNZ   eight
	ADDQ  $8, SI
	ADDL  $64, R8
	DECQ  BX
	JNZ   word
	SUBQ  dst+0(FP), DI
	SHRQ  $2, DI
	MOVQ  DI, n+40(FP)
	RET

// func unpackFast(u *Unpacker, dst *uint32, src *byte, groups int) (greatest uint32)
TEXT ·unpackFast(SB), NOSPLIT, $0-36
	MOVQ         u+0(FP), AX
	MOVQ         dst+8(FP), DI
	MOVQ         src+16(FP), SI
	MOVQ         groups+24(FP), BX
	VMOVDQU      Unpacker_shuffle(AX), Y1
	VMOVDQU      Unpacker_shifts(AX), Y2
	VPBROADCASTD Unpacker_mask(AX), Y3
	MOVQ         Unpacker_half(AX), CX
	MOVQ         Unpacker_width(AX), DX
	VPXOR        Y4, Y4, Y4

group:
	VMOVDQU     (SI), X0
	VINSERTI128 $1, (SI)(CX*1), Y0, Y0
	VPSHUFB     Y1, Y0, Y0
	VPSRLVD     Y2, Y0, Y0
	VPAND       Y3, Y0, Y0
	VPMAXUD     Y0, Y4, Y4
	VMOVDQU     Y0, (DI)
	ADDQ        DX, SI
	ADDQ        $32, DI
	DECQ        BX
	JNZ         group

	VEXTRACTI128 $1, Y4, X0
	VPMAXUD      X0, X4, X4
	VPSHUFD      $0x4E, X4, X0
	VPMAXUD      X0, X4, X4
	VPSHUFD      $0xB1, X4, X0
	VPMAXUD      X0, X4, X4
	VMOVD        X4, AX
	MOVL         AX, greatest+32(FP)
	VZEROUPPER
	RET

#define BROADCAST(value, Y) \
	MOVL         $value, AX; \
	VMOVD        AX, X0;     \
	VPBROADCASTB X0, Y

// func validFast(t *pairTables, text []byte) bool
TEXT ·validFast(SB), NOSPLIT, $0-33
	MOVQ           t+0(FP), AX
	MOVQ           text_base+8(FP), SI
	MOVQ           text_len+16(FP), BX
	VBROADCASTI128 pairTables_firstHigh(AX), Y8
	VBROADCASTI128 pairTables_firstLow(AX), Y9
	VBROADCASTI128 pairTables_secondHigh(AX), Y10
	BROADCAST(0x0F, Y11)
	BROADCAST(0x60, Y12)
	BROADCAST(0x70, Y13)
	BROADCAST(0x80, Y14)
	VPXOR          Y6, Y6, Y6                     // the bytes before
	VPXOR          Y7, Y7, Y7                     // the faults

block:
	// Y2, Y3 and Y4 are the bytes that lie one, two and three before those of Y0.
	VMOVDQU    (SI), Y0
	VPERM2I128 $0x21, Y0, Y6, Y1
	VPALIGNR   $15, Y1, Y0, Y2
	VPALIGNR   $14, Y1, Y0, Y3
	VPALIGNR   $13, Y1, Y0, Y4
	VMOVDQA    Y0, Y6

	VPSRLW  $4, Y2, Y1
	VPAND   Y11, Y1, Y1
	VPSHUFB Y1, Y8, Y1
	VPAND   Y11, Y2, Y2
	VPSHUFB Y2, Y9, Y2
	VPSRLW  $4, Y0, Y0
	VPAND   Y11, Y0, Y0
	VPSHUFB Y0, Y10, Y0
	VPAND   Y2, Y1, Y1
	VPAND   Y0, Y1, Y1

	// Two continuations must lie just where E0..FF is two bytes back, or F0..FF three.
	VPSUBUSB Y12, Y3, Y3
	VPSUBUSB Y13, Y4, Y4
	VPOR     Y4, Y3, Y3
	VPAND    Y14, Y3, Y3
	VPXOR    Y3, Y1, Y1
	VPOR     Y1, Y7, Y7
	ADDQ     $32, SI
	SUBQ     $32, BX
	JNZ      block

	VPTEST Y7, Y7
	SETEQ  ret+32(FP)
	VZEROUPPER
	RET

// PRODUCTS leaves in out the products that allow each of 32 bytes.
#define PRODUCTS(offset, high, low, out) \
	VMOVDQU offset(SI), out; \
	VPSRLW  $4, out, Y2;     \
	VPAND   Y11, out, out;   \
	VPAND   Y11, Y2, Y2;     \
	VPSHUFB out, low, out;   \
	VPSHUFB Y2, high, Y2;    \
	VPAND   Y2, out, out

// OUTSIDE leaves in out a bit for each of 32 pairs that is not in the set.
#define OUTSIDE(first, second, out) \
	PRODUCTS(first, Y6, Y7, Y0);  \
	PRODUCTS(second, Y8, Y9, Y1); \
	VPAND     Y1, Y0, Y0;         \
	VPCMPEQB  Y10, Y0, Y0;        \
	VPMOVMSKB Y0, out

// func pairsFast(p *Pairs, trails, doubtful *uint64, text string, carried uint64) (carry uint64)
TEXT ·pairsFast(SB), NOSPLIT, $0-56
	MOVQ           p+0(FP), AX
	MOVQ           trails+8(FP), DI
	MOVQ           doubtful+16(FP), R8
	MOVQ           text_base+24(FP), SI
	MOVQ           text_len+32(FP), BX
	MOVQ           carried+40(FP), R9
	MOVQ           $0xAAAAAAAAAAAAAAAA, R10
	VBROADCASTI128 Pairs_firstHigh(AX), Y6
	VBROADCASTI128 Pairs_firstLow(AX), Y7
	VBROADCASTI128 Pairs_secondHigh(AX), Y8
	VBROADCASTI128 Pairs_secondLow(AX), Y9
	VPXOR          Y10, Y10, Y10
	BROADCAST(0x0F, Y11)

word:
	VMOVDQU   (SI), Y0
	VMOVDQU   32(SI), Y1
	VPMOVMSKB Y0, CX
	VPMOVMSKB Y1, DX
	SHLQ      $32, DX
	ORQ       DX, CX

	// This is trailsOf.
	ANDNQ CX, R9, R11
	LEAQ  (R11)(R11*1), R12
	ORQ   R10, R12
	SUBQ  R11, R12
	XORQ  R10, R12
	ANDQ  R11, R12
	LEAQ  (R9)(R12*2), CX
	SHRQ  $63, R12
	MOVQ  R12, R9
	MOVQ  CX, (DI)

	OUTSIDE(-1, 0, AX)
	OUTSIDE(31, 32, DX)
	SHLQ $32, DX
	ORQ  DX, AX
	ANDQ CX, AX
	MOVQ AX, (R8)
	ADDQ $64, SI
	ADDQ $8, DI
	ADDQ $8, R8
	SUBQ $64, BX
	JNZ  word
	MOVQ R9, carry+48(FP)
	VZEROUPPER
	RET

// func decodePairsFast(dst, src *byte, trails []uint32, table *[1 << 15]uint32) (written int)
TEXT ·decodePairsFast(SB), NOSPLIT, $0-56
	MOVQ dst+0(FP), DI         // less the bytes read, so that AX indexes both
	MOVQ src+8(FP), SI
	MOVQ trails_base+16(FP), R8
	MOVQ trails_len+24(FP), BX
	MOVQ table+40(FP), R9
	XORL AX, AX

pair:
	MOVL (R8), CX

ascii:
	VMOVDQU (SI)(AX*1), Y0
	VMOVDQU 32(SI)(AX*1), Y1
	VMOVDQU Y0, (DI)(AX*1)
	VMOVDQU Y1, 32(DI)(AX*1)
	ADDQ    $64, AX
	CMPQ    AX, CX
	JB      ascii
	MOVWLZX -1(SI)(CX*1), DX
	ROLW    $8, DX
	MOVL    -0x20000(R9)(DX*4), DX
	MOVL    DX, -1(DI)(CX*1)
	LEAQ    1(CX), AX
	CMPL    DX, $0x03000000
	JB      next               // rarely, and the next stores need not wait to know
	INCQ    DI

next:
	ADDQ $4, R8
	DECQ BX
	JNZ  pair
	ADDQ AX, DI
	SUBQ dst+0(FP), DI
	MOVQ DI, written+48(FP)
	VZEROUPPER
	RET

#define MOVE16(offset) \
	MOVOU offset(R12), X0; \
	MOVOU X0, offset(DI)

// func unsnappyFast(steps *[256]snappyStep, dst, src []byte, d, s int) (nextD, nextS int)
TEXT ·unsnappyFast(SB), NOSPLIT, $0-88
	MOVQ steps+0(FP), R11
	MOVQ dst_base+8(FP), R10
	MOVQ dst_len+16(FP), R9
	ADDQ R10, R9
	MOVQ src_base+32(FP), SI
	MOVQ src_len+40(FP), R8
	ADDQ SI, R8
	MOVQ d+56(FP), DI
	ADDQ R10, DI
	ADDQ s+64(FP), SI

	// Literals and copies come in no order that a processor can predict, so one path serves both.
step:
	MOVBLZX (SI), AX
	MOVL    snappyStep_length(R11)(AX*8), CX
	MOVWLZX snappyStep_mask(R11)(AX*8), DX
	MOVWLZX snappyStep_high(R11)(AX*8), BX
	ANDL    1(SI), DX
	ORL     BX, DX                           // the offset
	MOVQ    DI, R12
	SUBQ    DX, R12
	CMPQ    R12, R10
	JB      done
	MOVL    AX, BX
	SHRL    $2, BX
	LEAQ    1(SI), R13
	INCL    BX
	ANDL    $3, AX
	CMOVQEQ R13, R12                         // where the bytes come from
	CMOVQEQ BX, AX                           // how many follow the tag
	CMPL    DX, CX
	JB      repeat
	MOVE16(0)
	LEAL    -1(CX), BX
	CMPL    BX, $16
	JAE     long

next:
	LEAQ (R13)(AX*1), SI
	ADDQ CX, DI
	CMPQ SI, R8
	JAE  done
	CMPQ DI, R9
	JB   step

done:
	SUBQ R10, DI
	SUBQ src_base+32(FP), SI
	MOVQ DI, nextD+72(FP)
	MOVQ SI, nextS+80(FP)
	RET

long:
	TESTL CX, CX
	JZ    done
	MOVE16(16)
	MOVE16(32)
	MOVE16(48)
	JMP   next

	// The copy overlaps its source. Each round doubles what can be moved at once, up to eight bytes.
repeat:
	TESTL DX, DX
	JZ    done
	XORL  BX, BX

double:
	CMPL DX, $8
	JAE  words
	MOVQ (R12), X0
	MOVQ X0, (DI)(BX*1)
	ADDL DX, BX
	ADDL DX, DX
	JMP  double

words:
	CMPL BX, CX
	JAE  next
	MOVQ (R12), X0
	MOVQ X0, (DI)(BX*1)
	ADDQ $8, R12
	ADDL $8, BX
	JMP  words

// func Prefetch(places []unsafe.Pointer)
TEXT ·Prefetch(SB), NOSPLIT, $0-24
	MOVQ  places_base+0(FP), SI
	MOVQ  places_len+8(FP), BX
	TESTQ BX, BX
	JZ    done

place:
	MOVQ       (SI), AX
	PREFETCHT0 (AX)
	ADDQ       $8, SI
	DECQ       BX
	JNZ        place

done:
	RET

// func cpuid(leaf uint32) (eax, ebx, ecx uint32)
TEXT ·cpuid(SB), NOSPLIT, $0-20
	MOVL leaf+0(FP), AX
	XORL CX, CX
	CPUID
	MOVL AX, eax+8(FP)
	MOVL BX, ebx+12(FP)
	MOVL CX, ecx+16(FP)
	RET

// func savedRegisters() uint32
TEXT ·savedRegisters(SB), NOSPLIT, $0-4
	XORL CX, CX
	XGETBV
	MOVL AX, ret+0(FP)
	RET
