/** Collects the changes of one batch of events, so that they are stored in one transaction. */
package dev.headway.jobtracker.commit;
