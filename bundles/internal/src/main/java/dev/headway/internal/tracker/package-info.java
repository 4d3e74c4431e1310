/** What clients ask of the JobTracker. */
@Export
package dev.headway.internal.tracker;

import org.osgi.annotation.bundle.Export;
