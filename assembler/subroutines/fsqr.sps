* FSQR: A = THE SQUARE ROOT OF B, BY NEWTON'S METHOD.
*   A NEGATIVE B GIVES THE ROOT OF ITS MAGNITUDE, AND STATUS 0.

FSQR    TFM   WBACK+6,*+20
        B7    WLOAD
        CM    WX,0,10
        BZ    WSTORE
        BP    QHALVE
        CF    WX
        TDM   STATUS,0
* HALVE THE EXPONENT. IF IT IS ODD, SHIFT WX RIGHT AND TRY AGAIN.
QHALVE  TFM   WRBACK+6,QHALVE
        LD    99,WEXP
        DM    96,2,10
        BD    WRIGHT,99,,            THE REMAINDER
        TF    WEXP,97
        TF    QARG,WX,,              FROM 0.01 TO 1
        TFM   WN,2,9
        TF    WX,WONE,,              THE FIRST GUESS IS TOO HIGH
* THE MEAN OF A GUESS WY AND QARG/WY IS A BETTER GUESS. THEY FALL
* UNTIL THEY REACH THE ROOT.
QGUESS  TF    WY,WX
        TF    WX,QARG
        TFM   WBACK+6,*+20
        B7    WDIV
        A     WX,WY
        TFM   WBACK+6,*+20
        B7    WDIVN
        C     WX,WY
        BL    QGUESS
        B7    WSTORE
QARG    DS    WLEN
