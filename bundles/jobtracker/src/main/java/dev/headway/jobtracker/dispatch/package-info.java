/** Matches queued jobs to workers, and explains why a job has no slot. */
package dev.headway.jobtracker.dispatch;
