include $(TOPDIR)/Make.defs

ASRCS = start.S
CSRCS = board.c

include $(TOPDIR)/boards/Board.mk
