#ifndef PQB_IDF_WATCHDOG_H
#define PQB_IDF_WATCHDOG_H

void pqb_idf_watchdog_feed(void);
void pqb_idf_watchdog_stop(void);

#endif
