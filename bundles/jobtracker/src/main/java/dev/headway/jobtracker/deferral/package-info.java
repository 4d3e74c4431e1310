/** The jobs that wait in the JobTracker: for a time, a condition, a person or another run. */
package dev.headway.jobtracker.deferral;
