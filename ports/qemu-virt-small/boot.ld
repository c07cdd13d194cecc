#include "ports/qemu-virt/boot.ld"
