/** The state machines of plans, their stages and their tasks. */
package dev.headway.jobtracker.task;
