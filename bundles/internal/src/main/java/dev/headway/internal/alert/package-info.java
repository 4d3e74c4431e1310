/** Notices that no run causes: alerts about a schedule, and tests of a channel. */
@Export
package dev.headway.internal.alert;

import org.osgi.annotation.bundle.Export;
