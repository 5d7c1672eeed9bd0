     * A FIRST PROGRAM. IT TYPES THE NUMBERS 1 TO 12 AND THEIR SQUARES.
     * CHANGE ANYTHING. TAB GOES TO THE NEXT FIELD OF THE CARD.
     *
     START RCTY,,,            RETURN THE CARRIAGE
           WATYTITLE,,,       TYPE TEXT, UP TO ITS RECORD MARK
           TFM N,1,10,        N IS 01
     LOOP  M   N,N,,          A PRODUCT ENDS AT ADDRESS 99
           TF  SQUARE,99
           RCTY
           WNTYN-1,,,         A BAR SHOWS THE FLAG THAT ENDS A FIELD
           TBTY
           WNTYSQUARE-3
           AM  N,1,10
           CM  N,12,10
           BNH LOOP,,,        AGAIN, UNLESS N IS HIGHER
           H
           B   START
     *
     TITLE DAC 15,N       SQUARE@
     N     DS  2
           DC  1,@
     SQUAREDS  4
           DC  1,@
           DENDSTART
