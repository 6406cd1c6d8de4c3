import { redirect } from 'next/navigation';
import { withQuery } from '@/lib/contracts/endpoint-input';

export default async function HomePage({ searchParams }: { searchParams: Promise<object> }): Promise<never> {
  redirect(withQuery('/firewall', await searchParams));
}
