/**
 * The state of a run and the state machine that changes it, with no access to the store or workers.
 */
package dev.headway.jobtracker.run;
