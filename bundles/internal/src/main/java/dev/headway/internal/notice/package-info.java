/** Notifications that wait in the outbox. */
@Export
package dev.headway.internal.notice;

import org.osgi.annotation.bundle.Export;
