/** Applies workers' heartbeats, computes the actions in the replies, and detects lost workers. */
package dev.headway.jobtracker.heartbeat;
