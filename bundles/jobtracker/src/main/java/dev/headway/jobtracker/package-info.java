/** The JobTracker's OSGi components, and the event loop that owns its state. */
package dev.headway.jobtracker;
