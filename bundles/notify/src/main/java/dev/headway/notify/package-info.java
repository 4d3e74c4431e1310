/** Delivers the notices in the outbox as mail, callbacks and webhooks. */
package dev.headway.notify;
