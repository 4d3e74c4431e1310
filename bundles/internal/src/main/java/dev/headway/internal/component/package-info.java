/** Reads what Declarative Services reports about components. */
@Export
package dev.headway.internal.component;

import org.osgi.annotation.bundle.Export;
