/** Accepts, queues and retries runs, and executes the effects of their transitions. */
package dev.headway.jobtracker.lifecycle;
