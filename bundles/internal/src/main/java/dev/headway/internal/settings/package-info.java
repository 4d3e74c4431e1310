/** Declares each setting once, with its type, default and meaning. */
@Export
package dev.headway.internal.settings;

import org.osgi.annotation.bundle.Export;
