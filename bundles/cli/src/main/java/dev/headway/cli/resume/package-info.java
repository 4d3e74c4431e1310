/** The saved state of local runs, and what --resume, --only and --from make of it. */
package dev.headway.cli.resume;
