/** Assembles the JobTracker's live state from the store, and takes snapshots of it. */
package dev.headway.jobtracker.state;
