/** Forwards requests from a standby server to the leader. */
package dev.headway.web.forward;
