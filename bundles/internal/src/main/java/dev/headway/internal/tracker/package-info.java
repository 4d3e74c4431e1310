/** The JobTracker's interface for clients. */
@Export
package dev.headway.internal.tracker;

import org.osgi.annotation.bundle.Export;
