/** The fair scheduler, which chooses the waiting task that gets a free slot. */
package dev.headway.scheduler;
