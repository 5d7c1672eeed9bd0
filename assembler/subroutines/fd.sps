* FD A,B DIVIDES A BY B, AS FDIV DOES.

FD      TFM   FETCHX+6,FD1
        B7    CLEAN
FD1     TFM   ERCODE,5,10
        S     EXPA,EXPB
        CM    MANTB,0,10
        BE    ERZERO
        LD    99-MANT,MANTA
        D     99-MANT,MANTB,,        THE QUOTIENT HAS ONE DIGIT TOO MANY
        BZ    PUTNIL
        TD    SIGNA,99-MANT
        CF    99-MANT
        BD    FD2,99-2*MANT
        TF    MANTA,99-MANT,,        ITS FIRST IS A ZERO, WHICH PUTA DROPS
        B7    PUTA
FD2     TF    MANTA,98-MANT,,        DROP ITS LAST
        AM    EXPA,1,10
        B7    PUTA
