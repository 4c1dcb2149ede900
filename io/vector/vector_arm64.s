#include "textflag.h"

// WEIGHTS gives each byte of V5 the bit that stands for it in a group of eight.
#define WEIGHTS \
	MOVD $0x8040201008040201, R9; \
	VDUP R9, V5.D2

// MARK sets each byte of V0 to V3 to all ones if it passes a test against V4, and then gathers a bit of each in R9.
#define MARK(test) \
	test  V4.B16, V0.B16, V0.B16; \
	test  V4.B16, V1.B16, V1.B16; \
	test  V4.B16, V2.B16, V2.B16; \
	test  V4.B16, V3.B16, V3.B16; \
	VAND  V5.B16, V0.B16, V0.B16; \
	VAND  V5.B16, V1.B16, V1.B16; \
	VAND  V5.B16, V2.B16, V2.B16; \
	VAND  V5.B16, V3.B16, V3.B16; \
	VADDP V1.B16, V0.B16, V0.B16; \
	VADDP V3.B16, V2.B16, V2.B16; \
	VADDP V2.B16, V0.B16, V0.B16; \
	VADDP V0.B16, V0.B16, V0.B16; \
	VMOV  V0.D[0], R9

// func equalFast(bitmap *uint64, text string, c byte)
TEXT ·equalFast(SB), NOSPLIT, $0-25
	MOVD  bitmap+0(FP), R0
	MOVD  text_base+8(FP), R1
	MOVD  text_len+16(FP), R2
	MOVBU c+24(FP), R3
	VDUP  R3, V4.B16
	WEIGHTS

word:
	VLD1.P 64(R1), [V0.B16, V1.B16, V2.B16, V3.B16]
	MARK(VCMEQ)
	MOVD.P R9, 8(R0)
	SUBS   $64, R2
	BNE    word
	RET

// func equalWord(text *byte, c byte) uint64
TEXT ·equalWord(SB), NOSPLIT, $0-24
	MOVD  text+0(FP), R1
	MOVBU c+8(FP), R3
	VDUP  R3, V4.B16
	WEIGHTS
	VLD1  (R1), [V0.B16, V1.B16, V2.B16, V3.B16]
	MARK(VCMEQ)
	MOVD  R9, ret+16(FP)
	RET

// func highFast(bitmap *uint64, text string)
TEXT ·highFast(SB), NOSPLIT, $0-24
	MOVD  bitmap+0(FP), R0
	MOVD  text_base+8(FP), R1
	MOVD  text_len+16(FP), R2
	VMOVI $0x80, V4.B16
	WEIGHTS

word:
	VLD1.P 64(R1), [V0.B16, V1.B16, V2.B16, V3.B16]
	MARK(VCMTST)
	MOVD.P R9, 8(R0)
	SUBS   $64, R2
	BNE    word
	RET

// func Prefetch(places []unsafe.Pointer)
TEXT ·Prefetch(SB), NOSPLIT, $0-24
	MOVD places_base+0(FP), R0
	MOVD places_len+8(FP), R1
	CBZ  R1, done

place:
	MOVD.P 8(R0), R2
	PRFM   (R2), PLDL1KEEP
	SUBS   $1, R1
	BNE    place

done:
	RET
