/** What the history of runs says: durations, trends, estimates, and the data of charts. */
@Export
package dev.headway.application.history;

import org.osgi.annotation.bundle.Export;
