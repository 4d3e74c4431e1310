/**
 * Stores site-wide state: the audit log, the outbox, the clock's timeline and the hold after a
 * restore.
 */
package dev.headway.store.site;
