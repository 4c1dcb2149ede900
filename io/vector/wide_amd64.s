// These functions are in AVX-512. They keep to Z16 and above, which need no VZEROUPPER.

#include "textflag.h"

DATA counting<>+0(SB)/8, $0x0706050403020100
DATA counting<>+8(SB)/8, $0x0f0e0d0c0b0a0908
DATA counting<>+16(SB)/8, $0x1716151413121110
DATA counting<>+24(SB)/8, $0x1f1e1d1c1b1a1918
DATA counting<>+32(SB)/8, $0x2726252423222120
DATA counting<>+40(SB)/8, $0x2f2e2d2c2b2a2928
DATA counting<>+48(SB)/8, $0x3736353433323130
DATA counting<>+56(SB)/8, $0x3f3e3d3c3b3a3938
GLOBL counting<>(SB), RODATA|NOPTR, $64

// func positionsWide(dst *uint32, bitmap []uint64, base uint32) (n int)
TEXT ·positionsWide(SB), NOSPLIT, $0-48
	MOVQ         dst+0(FP), DI
	MOVQ         bitmap_base+8(FP), SI
	MOVQ         bitmap_len+16(FP), BX
	MOVL         base+32(FP), AX
	VPBROADCASTD AX, Z17
	MOVL         $64, AX
	VPBROADCASTD AX, Z18
	VMOVDQU8     counting<>(SB), Z16

word:
	KMOVQ         (SI), K1
	POPCNTQ       (SI), CX
	VPXORD        Z19, Z19, Z19
	VPCOMPRESSB   Z16, K1, Z19
	MOVQ          DI, R9
	LEAQ          (DI)(CX*4), DI

sixteen:
	VPMOVZXBD X19, Z20
	VPADDD    Z17, Z20, Z20
	VMOVDQU32 Z20, (R9)
	VALIGND   $4, Z19, Z19, Z19
	ADDQ      $64, R9
	CMPQ      R9, DI
	JB        sixteen
	VPADDD    Z18, Z17, Z17
	ADDQ      $8, SI
	DECQ      BX
	JNZ       word
	SUBQ      dst+0(FP), DI
	SHRQ      $2, DI
	MOVQ      DI, n+40(FP)
	RET

// func fieldsWide(text string, sep byte, want uint64) (starts, ends uint64, n int)
TEXT ·fieldsWide(SB), NOSPLIT, $0-56
	MOVQ         text_base+0(FP), SI
	MOVQ         text_len+8(FP), CX
	MOVQ         want+24(FP), BX
	VPBROADCASTB sep+16(FP), Z16
	MOVQ         $-1, AX
	BZHIQ        CX, AX, AX
	KMOVQ        AX, K1
	VPCMPEQB     (SI), Z16, K1, K2 // bytes outside the mask are not read
	KMOVQ        K2, DX
	LEAQ         1(DX)(DX*1), R8
	LEAQ         1(DX)(AX*1), R9
	PDEPQ        R8, BX, R8
	POPCNTQ      R9, DX
	PDEPQ        R9, BX, R9
	MOVQ         R8, starts+32(FP)
	MOVQ         R9, ends+40(FP)
	MOVQ         DX, n+48(FP)
	RET

// func lineEndsWide(fields, seps, lasts *uint64, words int) (count int)
TEXT ·lineEndsWide(SB), NOSPLIT, $0-40
	MOVQ fields+0(FP), DI
	MOVQ seps+8(FP), SI
	MOVQ lasts+16(FP), R8
	MOVQ words+24(FP), BX
	XORL CX, CX

word:
	MOVQ    (R8), AX
	MOVQ    (SI), DX
	ORQ     AX, DX
	PEXTQ   DX, AX, AX
	POPCNTQ DX, DX
	MOVQ    CX, R9
	SHRQ    $6, R9
	SHLXQ   CX, AX, R10
	ORQ     R10, (DI)(R9*8)

	// What passes the end of that word starts the next. Two shifts, since one cannot be by 64.
	MOVQ  CX, R10
	NOTQ  R10
	SHRQ  $1, AX
	SHRXQ R10, AX, AX
	MOVQ  AX, 8(DI)(R9*8)
	ADDQ  DX, CX
	ADDQ  $8, SI
	ADDQ  $8, R8
	DECQ  BX
	JNZ   word
	MOVQ  CX, count+32(FP)
	RET

// func compressWide(dst *byte, text string, fields, seps, lasts *uint64) (size int)
TEXT ·compressWide(SB), NOSPLIT, $0-56
	MOVQ dst+0(FP), DI
	MOVQ text_base+8(FP), SI
	MOVQ text_len+16(FP), BX
	MOVQ fields+24(FP), R11
	MOVQ seps+32(FP), R12
	MOVQ lasts+40(FP), R8
	XORL CX, CX

word:
	// AX becomes the bits of the fields from the one in which the word starts.
	MOVQ  CX, R9
	SHRQ  $6, R9
	SHRXQ CX, (R11)(R9*8), AX
	MOVQ  8(R11)(R9*8), R10
	MOVQ  CX, R9
	NOTQ  R9
	ADDQ  R10, R10
	SHLXQ R9, R10, R10
	ORQ   R10, AX

	// Taking the start of each wanted field from its end leaves the bits between.
	MOVQ    (R12), DX
	ORQ     (R8), DX
	LEAQ    1(DX)(DX*1), R9
	PDEPQ   R9, AX, R9
	PDEPQ   DX, AX, AX
	SUBQ    R9, AX
	ORQ     DX, AX
	POPCNTQ DX, DX
	ADDQ    DX, CX

	KMOVQ       AX, K1
	VMOVDQU8.Z  (SI), K1, Z16
	VPCOMPRESSB Z16, K1, Z16
	VMOVDQU8    Z16, (DI)
	POPCNTQ     AX, AX
	ADDQ        AX, DI
	ADDQ        $64, SI
	ADDQ        $8, R12
	ADDQ        $8, R8
	SUBQ        $64, BX
	JG          word
	SUBQ        dst+0(FP), DI
	MOVQ        DI, size+48(FP)
	RET
