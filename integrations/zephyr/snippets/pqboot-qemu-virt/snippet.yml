name: pqboot-qemu-virt
append:
  EXTRA_CONF_FILE: qemu-virt.conf
  EXTRA_DTC_OVERLAY_FILE: qemu-virt.overlay
