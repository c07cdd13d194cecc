/* NuttX wants this header of every board. pqboot's qemu-virt has nothing to put in it. */
