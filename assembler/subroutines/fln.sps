* FLN, FLOG: A = THE NATURAL OR THE COMMON LOGARITHM OF B.
*   A NEGATIVE B GIVES THAT OF ITS MAGNITUDE, AND STATUS 0.
*   ZERO GIVES MINUS NINES, AND A FLAGGED 0 AS THE STATUS.
*
*   WRITE B AS F TIMES 10 TO THE E, WITH F FROM 0.3 TO 3, AND LET
*   Y BE THE SQUARE OF (F-1)/(F+1). THEN LOG B = E + (F-1)*G, WHERE
*       G = (1 + Y/3 + Y*Y/5 + ...) * (2 / LN 10) / (F+1).
*   F-1 IS EXACT, SO NO DIGITS ARE LOST WHEN B IS NEAR 1.

FLN     TF    LSCALE,WLN10,,         LN B IS LOG B TIMES LN 10
        B7    LLOAD
FLOG    TF    LSCALE,WONE
LLOAD   TFM   WBACK+6,*+20
        B7    WLOAD
        CM    WX,0,10
        BZ    LZERO
        BP    LSPLIT
        CF    WX
        TDM   STATUS,0
LSPLIT  CM    WUNIT+1,3,10,          UNDER 0.3, IT IS SHIFTED LEFT
        TFM   WLBACK+6,LRATIO
        BL    WLEFT
LRATIO  TF    WY,WX
        A     WY,WONE
        TF    LPLUS,WY
        S     WX,WONE
        TF    LMINUS,WX
        TFM   WBACK+6,*+20
        B7    WDIV
        TF    WY,WX
        TFM   WBACK+6,*+20
        B7    WMUL
        TF    WY,WX,,                Y, WHICH IS UNDER 0.3

* SUM THE SERIES. EACH POWER OF Y INCLUDES THE FACTOR 2 / LN 10.
        TF    LSUM,WZERO
        TF    WX,LFIRST
        TFM   WN,1,9
LTERM   TF    LPOWER,WX
        TFM   WBACK+6,*+20
        B7    WDIVN
        A     LSUM,WX
        AM    WN,2,10
        TF    WX,LPOWER
        TFM   WBACK+6,*+20
        B7    WMUL
        CM    WX,0,10
        BNZ   LTERM
        TF    WX,LSUM
        TF    WY,LPLUS
        TFM   WBACK+6,*+20
        B7    WDIV
        TF    WY,WX,,                G
        TF    WX,LMINUS
        CM    WEXP,0,10
        BNZ   LFAR
* E IS 0, SO THE RESULT MAY BE TINY. NORMALIZE F-1 FIRST.
        TFM   WBACK+6,*+20
        B7    WNORM
        TFM   WBACK+6,*+20
        B7    WMUL
        B7    LBASE

* ADD E, WHICH MAY HAVE THREE DIGITS, TO (F-1)*G.
LFAR    TFM   WBACK+6,*+20
        B7    WMUL
        TF    79,WCLEAR
        LD    100-WLEN,WEXP,,        E, WITH THE DECIMALS OF A WORK FIELD
        A     99,WX
        SF    98-WLEN
        TF    WX,97,,                A HUNDREDTH OF THE SUM
        BNF   *+24,99
        SF    WX
        TFM   WEXP,2,8

* WX TIMES 10 TO THE WEXP IS NOW LOG B.
LBASE   TFM   WBACK+6,*+20
        B7    WNORM
        TF    WY,LSCALE
        TFM   WBACK+6,*+20
        B7    WMUL
        B7    WSTORE

LZERO   TDM   STATUS,0,11
        SF    SIGNA
        B7    PUTMAX

        DC    50,08685889638065036553022578378332101645887940116073
LFIRST  DS    ,*-50+WLEN,            2 / LN 10
LSCALE  DS    WLEN
LPLUS   DS    WLEN,,                 F+1
LMINUS  DS    WLEN,,                 F-1
LPOWER  DS    WLEN
LSUM    DS    WLEN
