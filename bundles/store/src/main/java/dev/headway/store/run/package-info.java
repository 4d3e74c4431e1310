/** Stores runs, jobs, attempts, plans and ticks. */
package dev.headway.store.run;
