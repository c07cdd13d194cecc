/* The virtio transports and the PCI bus. */
#ifndef PQB_VIRT_BUSES_H
#define PQB_VIRT_BUSES_H

void pqb_virt_stop_bus_masters(void);

/* Puts the link's registers at VIRT_LINK, if the board has one. */
void pqb_virt_link_assign(void);

#endif
