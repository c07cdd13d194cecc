/* The flash driver's code that must not run from the flash. */
. = ALIGN(4);
*(.ramfunc)
