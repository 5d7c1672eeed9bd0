* FATN: A = THE ARCTANGENT OF B, IN RADIANS.
*
* T STARTS AS THE MAGNITUDE OF B. TWO RULES BRING IT WITHIN 0.43 OF
* ZERO, WHERE THE SERIES GAINS A DIGIT IN LESS THAN TWO TERMS.
*
*   FROM 1 UP      -ATN T = -PI/2 + ATN(1/T)
*   FROM 0.4 UP     ATN T =  PI/4 + ATN((T-1)/(T+1))
*
* THE FIRST RULE MAKES THE SUM NEGATIVE. THAT DOES NO HARM, BECAUSE
* THE ANSWER TAKES ITS SIGN FROM B.

        DC    50,07853981633974483096156608458198757210492923498437
TQUART  DS    ,*-50+WLEN,            PI/4
TSUM    DS    WLEN
TPOWER  DS    WLEN
TEXP    DS    4

FATN    TFM   WBACK+6,*+20
        B7    WLOAD
        CF    WX
        TF    TSUM,WZERO
        CM    WEXP,0,10
        BN    TSERIE,,,              UNDER 0.1
        BZ    TNEAR1,,,              UNDER 1

        S     TSUM,TQUART,,          THE FIRST RULE
        A     TSUM,TSUM
        TF    WY,WX
        TF    WX,WZERO
        TDM   WUNIT+1,1,,            0.1 OVER THE MANTISSA IS AT MOST 1
        TFM   WBACK+6,*+20
        B7    WDIV
        SF    WEXP,,,                AND ITS EXPONENT IS 1-WEXP
        AM    WEXP,1,10
        TFM   WBACK+6,*+20
        B7    WFIX

TNEAR1  CM    WUNIT+1,4,10,          UNITS AND TENTHS
        BL    TSERIE
        A     TSUM,TQUART,,          THE SECOND RULE
        TF    WY,WX
        A     WY,WONE
        S     WX,WONE
        TFM   WBACK+6,*+20
        B7    WDIV

* ATN T = T - T**3/3 + T**5/5 - ...
* T IS WX TIMES 10 TO THE WEXP. THE TERMS AND THEIR SUM KEEP THAT
* SCALE, SO A TINY T LOSES NO DIGITS. AFTER EITHER RULE, WEXP IS 0.
TSERIE  TF    TPOWER,WX
        A     TSUM,WX
        TF    TEXP,WEXP
        TFM   WBACK+6,*+20
        B7    WFIX
        TF    WY,WX
        TFM   WBACK+6,*+20
        B7    WMUL
        TF    WY,WX
        SF    WY,,,                  MINUS T SQUARED
        TFM   WN,1,9
TTERM   TF    WX,TPOWER
        TFM   WBACK+6,*+20
        B7    WMUL
        TF    TPOWER,WX
        AM    WN,2,10
        TFM   WBACK+6,*+20
        B7    WDIVN
        A     TSUM,WX
        CM    WX,0,10
        BNZ   TTERM

        TF    WX,TSUM
        TF    WEXP,TEXP
        CF    WX
        BNF   WSTORE,MANTB
        SF    WX
        B7    WSTORE
