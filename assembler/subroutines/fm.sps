* FM A,B MULTIPLIES A BY B, AS FMUL DOES.

FM      TFM   FETCHX+6,FM1
        B7    CLEAN
FM1     TFM   ERCODE,3,10
        A     EXPA,EXPB
        M     MANTA,MANTB
        BZ    PUTNIL
        TD    SIGNA,99
        BD    FM2,100-2*MANT
        SF    101-2*MANT,,,          THE PRODUCT STARTS WITH A ZERO. SKIP IT
        TF    MANTA,100-MANT
        SM    EXPA,1,10
        B7    PUTA
FM2     TF    MANTA,99-MANT
        B7    PUTA
