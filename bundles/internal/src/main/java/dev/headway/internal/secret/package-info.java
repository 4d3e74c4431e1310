/** Recognises secrets and masks them. */
@Export
package dev.headway.internal.secret;

import org.osgi.annotation.bundle.Export;
