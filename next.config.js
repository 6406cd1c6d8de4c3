/** @type {import('next').NextConfig} */
const config = {
  poweredByHeader: false,
  devIndicators: false,
  // `npm test` checks the types; doing it again would double the wait for a first start.
  typescript: { ignoreBuildErrors: true },
  images: { unoptimized: true },
};

export default config;
