/** The console's page and files. */
@Export
package dev.headway.web.console;

import org.osgi.annotation.bundle.Export;
