/** Stores the logs of runs and attempts. */
package dev.headway.store.log;
