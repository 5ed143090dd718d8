# The loop stops a row early. tests/course/generated-code.bats checks the pragma itself.
s/step < STRIP_ROWS;/step < STRIP_ROWS - 1;/
