/** Stores the job output that heartbeats carry, and reads stored logs. */
package dev.headway.jobtracker.log;
