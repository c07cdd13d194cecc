# A board's scripts/Make.defs includes this last. It checks the settings, sends resets through the
# library, and signs the image as nuttx.img.
ifeq ($(CONFIG_PQBOOT),y)

PQBOOT_ROOT := $(realpath $(dir $(realpath $(lastword $(MAKEFILE_LIST))))/../..)
PQBOOT_COMMAND ?= pqboot

pqboot_text = $(patsubst "%,%,$(patsubst %",%,$(CONFIG_$1)))
PQBOOT_BOARD := $(if $(CONFIG_ARCH_CHIP_QEMU_RV32),qemu-virt,$(call pqboot_text,ESPRESSIF_CHIP_SERIES))

# Cleaning and configuring must work whatever the settings, so only the link checks them.
ifneq ($(filter nuttx$(EXEEXT),$(MAKECMDGOALS)),)
  include $(PQBOOT_ROOT)/integrations/nuttx/settings.mk
endif

PQBOOT_INCLUDES := $(addprefix ${INCDIR_PREFIX}$(PQBOOT_ROOT)/,include integrations/rtos)
CFLAGS += $(PQBOOT_INCLUDES)
CXXFLAGS += $(PQBOOT_INCLUDES)
AFLAGS += $(PQBOOT_INCLUDES)
LDFLAGS += --wrap=board_reset

PQBOOT_SIGN = --keys "$(call pqboot_text,PQBOOT_KEYS)" --board $(PQBOOT_BOARD) \
  --version "$(call pqboot_text,PQBOOT_VERSION)" $(call pqboot_text,PQBOOT_SIGN_OPTIONS) \
  $(if $(call pqboot_text,PQBOOT_LAYOUT),--layout $(CONFIG_PQBOOT_LAYOUT))
ifeq ($(PQBOOT_BOARD),qemu-virt)
  PQBOOT_SIGN += nuttx$(EXEEXT)
else
  PQBOOT_SIGN += -H $(CONFIG_ESPRESSIF_APP_MCUBOOT_HEADER_SIZE) --pad-header nuttx.hex
  ARCHSCRIPT += $(PQBOOT_ROOT)/integrations/nuttx/esp32.ld
  CPPFLAGS += -iquote $(PQBOOT_ROOT)
  LDFLAGS += --wrap=esp_board_initialize --wrap=esp_spiflash_alloc_mtdpart
endif
ifeq ($(PQBOOT_BOARD),esp32c3)
  LDFLAGS += --wrap=up_allocate_heap --wrap=riscv_addregion
endif

# On the ESP32s this replaces the call of imgtool.
define POSTBUILD
	$(Q) $(PQBOOT_COMMAND) sign $(PQBOOT_SIGN) nuttx.img
	$(Q) echo nuttx.img >> nuttx.manifest
endef

endif
