# Run at install time: writes the man pages of PROGRAM and CAPTURE into FOLDER.
file(MAKE_DIRECTORY "${FOLDER}")
execute_process(COMMAND "${PROGRAM}" manual OUTPUT_FILE "${FOLDER}/bouncescope.1" COMMAND_ERROR_IS_FATAL ANY)

execute_process(COMMAND "${CAPTURE}" -h OUTPUT_VARIABLE usage COMMAND_ERROR_IS_FATAL ANY)
string(REPLACE "-" "\\-" usage "${usage}")
file(WRITE "${FOLDER}/bouncescope-capture.1" ".TH BOUNCESCOPE-CAPTURE 1 \"\" \"bouncescope ${VERSION}\"
.SH NAME
bouncescope-capture \\- record this machine's DMA bounce buffering
.SH DESCRIPTION
.nf
${usage}.fi
.SH SEE ALSO
.BR bouncescope (1)
")

execute_process(COMMAND gzip -9nf bouncescope.1 bouncescope-capture.1 WORKING_DIRECTORY "${FOLDER}"
                COMMAND_ERROR_IS_FATAL ANY)
