# pqboot's library and sample, as a folder of NuttX's apps. See docs/guides/nuttx.md.
include $(APPDIR)/Make.defs

SOURCES := $(shell cat $(PQBOOT_ROOT)/client/sources.txt $(PQBOOT_ROOT)/integrations/rtos/sources.txt)
SOURCES += integrations/nuttx/reset.c
ifeq ($(PQBOOT_BOARD),qemu-virt)
  SOURCES += $(shell cat $(PQBOOT_ROOT)/integrations/rtos/qemu-virt.txt)
else
  SOURCES += integrations/nuttx/esp32.c ports/esp32/watchdog.c
endif
ifeq ($(CONFIG_PQBOOT_FLASH),y)
  SOURCES += integrations/nuttx/flash.c
endif
ifeq ($(CONFIG_PQBOOT_SAMPLE),y)
  SOURCES += integrations/rtos/sample.c
  MAINSRC = sample_main.c
  PROGNAME = pqboot_sample
  PRIORITY = SCHED_PRIORITY_DEFAULT
  STACKSIZE = 4096
endif

CFLAGS += -iquote $(PQBOOT_ROOT)
AFLAGS += -iquote $(PQBOOT_ROOT)

# An archive knows its members by file name alone, so each object is named for its whole path.
object_of = pqboot-$(subst /,-,$1)$(OBJEXT)
EXTOBJS = $(foreach source,$(SOURCES),$(call object_of,$(source)))

include $(APPDIR)/Application.mk

HEADERS := $(shell find $(PQBOOT_ROOT) -name '*.h')

define OBJECT_RULE
$(call object_of,$1): $(PQBOOT_ROOT)/$1 $(HEADERS) $(TOPDIR)/.config
	$$(call $(if $(filter %.S,$1),ASSEMBLE,COMPILE),$$<,$$@)
endef
$(foreach source,$(SOURCES),$(eval $(call OBJECT_RULE,$(source))))
