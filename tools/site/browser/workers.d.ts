// The build defines these constants, at the top of the script that uses each.

/** The size of the files that Python needs to start. */
declare const DOWNLOAD_BYTES: number;
declare const ARCHIVE_BYTES: number;
declare const MIRROR: string;
/** The digest of each of the site's files, by name. */
declare const DIGESTS: Record<string, string>;
/** A digest of the whole site. */
declare const VERSION: string;

/** The class of this name in ibm1620/web/in_browser.py. */
interface Host {
  greeting(): string;
  receive(request: string): string;
  tick(): string;
  delay(): number | undefined;
}
