/** Paths in S3, and the interface of its client. */
@Export
package dev.headway.internal.s3;

import org.osgi.annotation.bundle.Export;
