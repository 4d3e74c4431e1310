/** What the JobTracker knows about each worker and its running attempts. */
package dev.headway.jobtracker.worker;
