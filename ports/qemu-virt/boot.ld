#include "ports/qemu-common/boot.ld"
