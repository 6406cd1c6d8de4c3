import { useMutation, type UseMutationResult } from '@tanstack/react-query';
import { toast } from 'sonner';
import type { Endpoint } from '@/lib/contracts/endpoint';
import type { ApiInput } from '@/lib/contracts/endpoint-input';
import { sendApi } from './api';

export function saveFile(name: string, content: Blob): void {
  const href = URL.createObjectURL(content);
  Object.assign(document.createElement('a'), { href, download: name }).click();
  URL.revokeObjectURL(href);
}

/** Saves an endpoint's answer under the name it gives. A plain link could not say which workspace it means. */
export function useDownload<E extends Endpoint>(endpoint: E): UseMutationResult<void, Error, ApiInput<E>> {
  return useMutation({
    async mutationFn(input: ApiInput<E>) {
      const response = await sendApi(endpoint, input);
      const [, name = 'download'] = /filename="(.+)"/.exec(response.headers.get('content-disposition') ?? '') ?? [];
      saveFile(name, await response.blob());
    },
    onError: (error) => toast.error(error.message),
  });
}
