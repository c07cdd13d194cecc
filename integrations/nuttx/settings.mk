# Stops the build at the first setting that cannot work, by name.

# $(call pqboot_refuse,SETTINGS,WHY), $(call pqboot_need,SETTINGS,WHY), and for a number
# $(call pqboot_require,SETTING,VALUES,WHY)
pqboot_refuse = $(foreach name,$1,$(if $(CONFIG_$(name)),$(error pqboot: turn CONFIG_$(name) off: $2)))
pqboot_need = $(foreach name,$1,$(if $(CONFIG_$(name)),,$(error pqboot: turn CONFIG_$(name) on: $2)))
pqboot_is = $(filter $(shell printf '%d ' $2),$(shell printf %d '$(or $(CONFIG_$1),0)'))
pqboot_require = $(if $(call pqboot_is,$1,$2),,$(error pqboot: set CONFIG_$1 to $(firstword $2): $3))

ifeq ($(filter qemu-virt esp32c3 esp32c6,$(PQBOOT_BOARD)),)
  $(error pqboot: CONFIG_ARCH_CHIP must be a 32-bit qemu-rv, esp32c3 or esp32c6)
endif

$(call pqboot_refuse,BUILD_PROTECTED BUILD_KERNEL ARCH_USE_S_MODE ESPRESSIF_REGION_PROTECTION,the PMP is the bootloader's)
$(call pqboot_refuse,SMP,the bootloader starts one core)
$(call pqboot_refuse,MCUBOOT_BOOTLOADER MCUBOOT_OVERWRITE_ONLY MCUBOOT_DIRECT_XIP MCUBOOT_RAM_LOAD,pqboot swaps an update in and reverts it unless it is confirmed)
$(call pqboot_require,BOARD_RESET_ON_ASSERT,2 1,a crash must reach the bootloader)
ifeq ($(CONFIG_BOARD_ASSERT_RESET_VALUE),0)
  $(error pqboot: set CONFIG_BOARD_ASSERT_RESET_VALUE to 1: a crash must differ from a reboot)
endif

ifeq ($(CONFIG_PQBOOT_MONITOR),y)
  PQBOOT_OR := If every device is `locked` then turn CONFIG_PQBOOT_MONITOR off instead
  $(call pqboot_refuse,ARCH_FPU ARCH_RV_ISA_V,the monitor gives no floating point or vectors. $(PQBOOT_OR))
  $(call pqboot_refuse,ELF MODULE LIBC_ELF,no code runs from RAM under the monitor. $(PQBOOT_OR))
  $(call pqboot_refuse,ARCH_RV_HAVE_APLIC ARCH_RV_HAVE_CLIC ARCH_RV_EXT_SSTC,the monitor does not give its registers. $(PQBOOT_OR))
endif

ifeq ($(PQBOOT_BOARD),qemu-virt)
  $(call pqboot_refuse,DRIVERS_VIRTIO DEVICE_TREE,the bootloader closes virtio and passes no device tree)
  $(call pqboot_require,RAM_START,0x80008000,the RAM below is the monitor's)
  $(call pqboot_require,RAM_SIZE,212992,the RAM above is shared with the bootloader)
else
  $(call pqboot_need,ESPRESSIF_BOOTLOADER_MCUBOOT INTELHEX_BINARY,the image must be made as for MCUboot)
  $(call pqboot_need,ESPRESSIF_SPIFLASH ESPRESSIF_MTD,the library writes the flash through it)
  $(call pqboot_require,ESPRESSIF_OTA_PRIMARY_SLOT_OFFSET,0x20000,NuttX maps its code from there)
  $(call pqboot_refuse,ESPRESSIF_RWDT,the RTC watchdog guards a trial)
  $(call pqboot_refuse,PM,NuttX's sleep writes registers that the bootloader has locked)
endif
